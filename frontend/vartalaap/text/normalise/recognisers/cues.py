"""The words that tell what a number near them is, in English, Devanagari and romanised Hindi."""

from vartalaap.text.normalise.place import word_set

SECRETS = word_set("otp pin mpin tpin passcode password ओटीपी पिन पासवर्ड पासकोड")
# These name a code from anywhere in the sentence.
CODES = SECRETS | word_set("""
    otps code codes pincode zip zipcode postcode cvv cvc pnr utr rrn uan
    awb imei crn cif uhid mrn ssn ifsc micr helpline hotline landline extension ext id combination
    कोड पिनकोड पीएनआर सीवीवी हेल्पलाइन आईडी एक्सटेंशन
""")
NUMBER = word_set("number numbers no num nos # नंबर नम्बर नं संख्या सं क्रमांक sankhya nambar")
NUMBER_NOUN = word_set("number नंबर")
# "You are number 125" and "ग्राहकों की संख्या 1200" count.
BEFORE_COUNT = word_set("are re की ki")
# These name a code only if they stand right before it.
NUMBERED = word_set("""
    account acct ac a c card order ticket booking policy invoice complaint reference ref transaction txn claim
    case request application receipt cheque check shipment consignment tracking aadhaar aadhar folio docket
    confirmation reservation prescription rx parcel package phone mobile mob ph tel whatsapp fax contact error
    खाता खाते अकाउंट कार्ड ऑर्डर आर्डर टिकट बुकिंग पॉलिसी शिकायत आवेदन रसीद चेक आधार फ़ोन मोबाइल पार्सल
    khata khate khaata shikayat visa mastercard rupay amex checking savings care support challan licence
    license passport voucher coupon consumer meter serial registration enrollment sr cell token
""")
# "Order 1250" is its number, but "your order is 1250" its value.
HAVE_VALUES = word_set("""
    order cheque check claim invoice transaction txn savings checking voucher coupon meter package flight
""")
# The same, even for three digits.
ROUTES = word_set("flight train फ्लाइट उड़ान ट्रेन गाड़ी gaadi")
CALLING = word_set("call dial text sms ring helpline कॉल डायल फ़ोन संपर्क एसएमएस phone contact sampark whatsapp")
ENTERING = word_set("enter entered type typed quote डालें डालिए डालकर दर्ज daalein dalein daaliye")
SIGNING_IN = word_set("log login sign verify verification authenticate लॉगिन सत्यापन")
ENDING = word_set("ending ends end ended खत्म समाप्त अंत khatam khatm starting starts beginning")
LAST = word_set("last final आखिर आखिरी आखरी अंतिम aakhri akhri aakhiri antim")
DIGITS = word_set("digits digit four अंक डिजिट ank")
SCORES = word_set("""
    rating rated rate score scored marks stars star step page attempt question pain
    रेटिंग स्कोर अंक चरण
""")
DENOMINATORS = frozenset((2, 3, 4, 8, 16))
INSTALMENTS = word_set("emi installment instalment किस्त")
PERIODS = word_set("year quarter period month term fy")

DOORS = word_set("""
    flat room suite ste apt apartment house plot shop unit door villa cabin bed h box
    फ्लैट कमरा कमरे रूम मकान प्लॉट दुकान makan makaan kamra
""")
STREETS = word_set("""
    street st road rd avenue ave boulevard blvd drive dr lane ln way court ct place parkway pkwy highway hwy
    terrace circle broadway marg
""")
# Labels whose numbers are said as numbers.
ORDERED = word_set("""
    sector token seat counter page platform gate ward table chapter section route bus pillar berth step rank
    सेक्टर टोकन सीट काउंटर प्लेटफ़ॉर्म गेट वार्ड बस धारा option
""")

# What these name is a quantity.
VALUES = word_set("""
    amount balance bal total bill price cost costs fee fees charge charges due dues outstanding limit salary
    income emi premium refund cashback discount rent fare fine penalty score count population reading mileage
    interest cover budget value tax copay deductible lmt credit funds
    राशि रकम बकाया बैलेंस बिल कीमत दाम शुल्क फ़ीस किराया किस्त वेतन सैलरी आय सीमा लिमिट जुर्माना ब्याज
    rashi rakam bakaya keemat kimat kiraya kist
""")
AMOUNTS = VALUES | word_set("""
    charged pay paid payment loan deposit deposited withdraw withdrew withdrawal transfer transferred credited
    debited spent spend owe owes worth rupees rs inr dollars odometer points save saved earn earns won
    approved sanctioned छूट recharge invest invested borrow refunded
    about around approximately approx nearly over under than upto least only earned sold received
    कुल भुगतान लोन रुपये रुपए लगभग करीब सिर्फ़ केवल आबादी जनसंख्या स्कोर खर्च
    kul bhugtan lagbhag kareeb sirf
""")
# These announce an amount only if they stand right before it.
BEFORE_AMOUNTS = word_set("just get above below exceeding")
MONEY = word_set("""
    rupees rupee rs inr dollars dollar bucks cents paise euros pounds off cashback
    रुपये रुपए रुपया रूपये रूपए रु पैसे डॉलर rupaye rupay rupaya rupaiye rupye
""")
# What is counted or measured, where a plural ending does not show it.
COUNTED = MONEY | word_set("""
    hundred thousand lakh lakhs crore crores million billion percent people children men women staff feet
    second seconds sec minute minutes min mins hour hours hrs day days week weeks month months year years
    times digit digits point points unit units item items kg km gb mb ml mg am pm sq square per
    inch inches cup cups tsp tbsp
    सौ हज़ार लाख करोड़ प्रतिशत फ़ीसदी सेकंड मिनट घंटा घंटे दिन दिनों हफ़्ते हफ़्तों सप्ताह महीने महीना माह साल वर्ष बार
    बजे तारीख लोग ग्राहक यात्री मरीज़ छात्र कर्मचारी सदस्य किलो ग्राम लीटर मीटर किलोमीटर
    यूनिट पॉइंट पॉइंट्स वर्ग प्रति
    hazar hazaar karod ghanta ghante din dino ghanton minton dinon hafton hafte mahine saal baar
    baje tarikh tareekh log logon
""")
# What is done with an amount, said after it.
PAID = word_set("""
    credited debited deducted paid due pending refunded deposited transferred withdrawn credit debit
    transfer pay जमा कटे कट बकाया बाकी बचे चुकाएँ भरें भुगतान निकाले ज़्यादा अधिक कम
    extra बचेंगे मिलेंगे मिले लगेंगे लगे देने कटेंगे jama kate baaki baki zyada milenge mile lagenge dene katenge
""")
WALLETS = word_set("account wallet खाते अकाउंट वॉलेट khate khaate")
BEFORE_YEARS = word_set("in since year until till from by before after fy साल वर्ष सन सन् saal varsh")
BEFORE_OLD_YEARS = word_set("in since year सन सन्")
AFTER_YEARS = word_set("में से तक me mein se tak")

COPULAS = word_set("is are was s be will है हैं था होगा hai hain")
HINDI_OF = word_set("का की के ka ki ke")
PRICED = COPULAS | word_set("plan recharge pack speed प्लान रिचार्ज")
BOUGHT = word_set("मिलेगा मिलेगी मिल खरीदें खरीदिए उपलब्ध available milega milegi mil")
HINDI_IN = word_set("में me mein")
HINDI_FOR = word_set("लिए लिये liye")
HINDI_AT = word_set("पर पे par pe")
# They may stand between a label and its number.
FILLERS = COPULAS | word_set("it that this here as follows now again with in at on , यह ये वह रहा yeh ye")
OWNERS = word_set("is as the your आपका आपकी आपके ही यह हमारा aapka apka aapki hamara hi")
PREPOSITIONS = word_set("of for on in at to with without from against after")
DESCRIBING = word_set("for to of that which you we sent")
DETERMINERS = word_set("the your this that my our a an")
CLAUSE_BREAKS = word_set(", ; and but और लेकिन aur")
NOT_PLURAL = word_set("""
    is was has as this its his us yes thus does plus unless always across towards onwards afterwards
    expires ends starts works needs means shows remains belongs matches unlocks opens gives gets
    arrives departs leaves thanks regards हैं में करें दें लें रखें डालें भेजें देखें भरें चुनें
""")
GRAMMAR_WORDS = FILLERS | word_set("""
    to for of and or the a an by from has have when if before after your का की के को से में पर तक और या
""")
BEFORE_OBJECTS = word_set("has have had are were crossed reached में ने को पर से तक हमने आपने पास")
